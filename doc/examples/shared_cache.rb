# A store with two collections. A second constant also refers to a quarter of its images.
class Store
  attr_reader :images, :receipts

  def initialize
    @images = Array.new(1000) { "i" * 100_000 }
    @receipts = Array.new(1000) { "r" * 20_000 }
  end
end

STORE = Store.new
THUMBNAIL_QUEUE = STORE.images.each_slice(4).map(&:first)
