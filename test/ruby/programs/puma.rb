# Puma's configuration: two workers, each of which remembers the requests that it served.
workers 2
threads 2, 2
bind "tcp://127.0.0.1:0"

Object.const_set(:Visit, Struct.new(:path))
Object.const_set(:VISITS, [])

app do |request|
  VISITS << Visit.new(request["PATH_INFO"])
  [200, { "Content-Type" => "text/plain" }, [request["PATH_INFO"].reverse]]
end
