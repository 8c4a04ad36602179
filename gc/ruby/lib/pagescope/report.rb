# frozen_string_literal: true

module PageScope
  # What the pagescope command says of one snapshot.
  class Report
    BESIDE = File.expand_path("../../../../bin/pagescope", __dir__)

    # The options of `pagescope report` that choose what it shows.
    VIEW = %i[by type holder top snapshot thread from to function].freeze

    # The block writes a snapshot to the path that it is given.
    def self.of_snapshot(view)
      require "tempfile"
      Tempfile.create("pagescope") do |file|
        yield file.path
        new(file.path, view)
      end
    end

    def initialize(capture, view)
      command = File.executable?(BESIDE) ? BESIDE : "pagescope"
      options = view.map { |name, value| "--#{name}=#{value}" }
      words = [command, "report", *options, "--", capture.to_s]
      @text = IO.popen(words, err: %i[child out], &:read)
      raise Error, @text.delete_prefix("pagescope: ").chomp unless Process.last_status.success?
    rescue Errno::ENOENT
      raise Error, "the pagescope command is not on the PATH; install it, or add its bin folder"
    end

    def to_s = @text

    alias inspect to_s
  end
end
