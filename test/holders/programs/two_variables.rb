# Two variables have Strings. The larger is filled once, by way of a gem, and the smaller grows.
require "pagescope"
require_relative "gems/padding-1.0/lib/padding"

# It has two paths, so that only its total is a variable's.
class Journal
  def initialize
    @notes = []
    @drafts = []
  end

  def add = [@notes, @drafts].each { |list| list << ("n" * 10_000) } # fills JOURNAL
end

PageScope.enable(ARGV[0], at: :exit, sites: 1)
TABLE = Array.new(4000) { Padding.of(10_000) } # fills TABLE
JOURNAL = Journal.new
5.times do
  200.times { JOURNAL.add }
  PageScope.snapshot(ARGV[0])
end
