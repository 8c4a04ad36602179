# frozen_string_literal: true

# Each stream is finished but not closed, so it keeps zlib's window and tables.
require "zlib"

TEXT = Random.new(1).bytes(500).unpack1("H*") * 70

class Entry
  def pack(text)
    @stream = Zlib::Deflate.new
    @size = @stream.deflate(text, Zlib::FINISH).bytesize
    self
  end
end

ARCHIVE = Array.new(1600) { Entry.new.pack(TEXT) }
