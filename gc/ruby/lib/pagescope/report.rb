# frozen_string_literal: true

module PageScope
  # What the pagescope command says of one snapshot.
  class Report
    BESIDE = File.expand_path("../../../../bin/pagescope", __dir__)

    # The block writes a snapshot to the path that it is given.
    def initialize
      require "tempfile"
      Tempfile.create("pagescope") do |file|
        yield file.path
        command = File.executable?(BESIDE) ? BESIDE : "pagescope"
        @text = IO.popen([command, "report", file.path], err: %i[child out], &:read)
      end
    rescue Errno::ENOENT
      raise Error, "the pagescope command is not on the PATH; install it, or add its bin folder"
    end

    def to_s = @text

    alias inspect to_s
  end
end
