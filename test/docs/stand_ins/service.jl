GC.gc()
