def soon = Thread.new { sleep(0.4).then { yield } }

lock = Mutex.new
condition = ConditionVariable.new
signalled = woken = false
soon { lock.synchronize { signalled = condition.signal } }
lock.synchronize { condition.wait(lock) }
puts !!signalled

main = Thread.current
soon { woken = main.wakeup }
sleep
puts !!woken
sleep 0.1
puts Thread.list.size
