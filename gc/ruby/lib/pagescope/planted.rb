# frozen_string_literal: true

module PageScope
  # Procs whose variables the profiler knows, from which it learns how to read those of any Proc.
  module Planted
    class << self
      def procs = [narrow(nil, nil), wide, self_contained]

      private

      def narrow(used, unused)
        _third = _fourth = _fifth = _sixth = _seventh = unused
        proc { used }
      end

      def wide
        _a = _b = _c = _d = _e = _f = _g = _h = _i = _j = _eleventh = nil
        proc {}
      end

      # It has the common instructions that take a small number, and reads no outer variable.
      def self_contained
        proc do |own|
          other = own ? [own, 21] : { own => "#{own}." }
          own || other
        end
      end
    end
  end
  private_constant :Planted
end
