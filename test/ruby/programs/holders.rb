# One class for each kind of root, with 100 objects each.
require "pagescope"

%i[InConstant InCache InGlobal InOddGlobal InClassVariable InMemo InMain InThread InWorker].each do |name|
  Object.const_set(name, Class.new)
end

def hundred(type) = Array.new(100) { type.new }

class Cache
  def initialize(items) = @items = items
end

class Worker < Thread; end

class Shop
  def self.open
    const_set(:CACHE, Cache.new(hundred(InCache)))
    @@all = hundred(InClassVariable)
    @memo = hundred(InMemo)
  end
end

def hold_and_wait(ready, type)
  items = hundred(type)
  ready << true
  sleep
  items
end

def hold_and_snapshot
  items = hundred(InMain)
  PageScope.snapshot("heap.pgs")
  items
end

Thread.new do
  KEPT = hundred(InConstant) # rubocop:disable Lint/ConstantDefinitionInBlock
  $global = hundred(InGlobal)
  $_odd = hundred(InOddGlobal)
  Shop.open
  nil
end.join
ready = Queue.new
Thread.new { hold_and_wait(ready, InThread) }
Worker.new { hold_and_wait(ready, InWorker) }
2.times { ready.pop }
hold_and_snapshot
