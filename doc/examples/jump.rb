# frozen_string_literal: true

# A service that answers small requests for a while, and then gets one large one.
def answer(number) = (1..2000).sum { |step| step * number % 7 }

def export_orders(count)
  Array.new(count) { |id| "order #{id}: ".ljust(1000, ".") }
end

12_000.times { answer(_1) }
EXPORT = export_orders(300_000)
12_000.times { answer(_1) }
