# frozen_string_literal: true

# Sparse survivors that compaction cannot move, since a hash by identity pins its keys.
Ticket = Struct.new(:id)
KEPT = {}.compare_by_identity

def load_tickets
  tickets = Array.new(3_000_000) { |id| Ticket.new(id) }
  0.step(tickets.size - 1, 300) { |id| KEPT[tickets[id]] = true }
  tickets.clear
end

load_tickets
GC.start
