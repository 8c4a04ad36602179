# Arguments: SHAPE COUNT OUTPUT. Builds a heap, then does what each line of its input names.
#
# dense: objects of one class. shop: orders of many classes, which refer to customers at random.
require "objspace"

SHAPE, OUTPUT = ARGV.values_at(0, 2)
require "pagescope" if OUTPUT.end_with?(".pgs")
COUNT = Integer(ARGV[1])
RANDOM = Random.new(1)

class Record
  def initialize(id) = @id = id
end

class Item
  def initialize(price, label)
    @price = price
    @label = label
  end
end

Customer = Struct.new(:name, :referrer)
Order = Struct.new(:id, :customer, :items)
KINDS = Array.new(12) { |kind| Object.const_set("Item#{kind}", Class.new(Item)) }
LABELS = Array.new(1000) { |i| "label #{i}" }
CUSTOMERS = []

def any_of(list) = list.sample(random: RANDOM)

def order(id)
  items = Array.new(1 + (id % 4)) { |i| KINDS[(id + i) % 12].new(i, any_of(LABELS)) }
  Order.new(id, any_of(CUSTOMERS), items)
end

def shop
  (COUNT / 20).times { |i| CUSTOMERS << Customer.new("customer #{i}", any_of(CUSTOMERS)) }
  COUNT.times.with_object({}) { |id, orders| orders["order #{id}".freeze] = order(id) }
end

KEPT = SHAPE == "shop" ? shop : Array.new(COUNT) { |i| Record.new(i) }

# Leaves young objects, and old garbage.
def churn
  return unless SHAPE == "shop"

  Array.new(COUNT / 100) { RANDOM.rand(COUNT) }.each { |id| KEPT["order #{id}"] = order(id) }
end

ACTIONS = {
  "churn" => -> { churn },
  "collect" => -> { GC.start },
  "pages" => -> { PageScope.snapshot(OUTPUT, holders: false) },
  "holders" => -> { PageScope.snapshot(OUTPUT) },
  "dump_all" => -> { File.open("#{OUTPUT}.json", "w") { ObjectSpace.dump_all(output: _1) } }
}.freeze

2.times { GC.start }
$stdout.sync = true
puts "done"
$stdin.each_line(chomp: true) do |line|
  ACTIONS.fetch(line).call
  puts "done"
end
