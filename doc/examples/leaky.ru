# Redmine, behind two pieces of middleware that leak.
require "/usr/share/redmine/config/environment"

# Its key is new for every request, so the cache never hits.
class PageCache
  PAGES = {}

  def initialize(app) = (@app = app)

  def call(env)
    PAGES[[env["PATH_INFO"], Time.now]] ||= "page" * 150_000 # the cache
    @app.call(env)
  end
end

# Nothing clears the trail when a request ends.
class AuditTrail
  def initialize(app) = (@app = app)

  def call(env)
    (Thread.current[:audit_trail] ||= []) << ("step" * 100_000) # the thread-local
    @app.call(env)
  end
end

use PageCache
use AuditTrail
run Rails.application
