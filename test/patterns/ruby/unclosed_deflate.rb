# frozen_string_literal: true

# A stream that has finished keeps zlib's buffers until it is closed.
require "zlib"
TEXT = Random.new(1).bytes(500).unpack1("H*") * 70

class Entry
  def pack(text)
    @stream = Zlib::Deflate.new # the line
    @size = @stream.deflate(text, Zlib::FINISH).bytesize
    @stream.close if FIX
    self
  end
end

ARCHIVE = Array.new(1600) { Entry.new.pack(TEXT) }
