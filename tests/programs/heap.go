// heap FILE: allocates about 20 MB in small objects, and writes the heap profile.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
)

var kept []byte

func main() {
	for i := 0; i < 320000; i++ {
		kept = make([]byte, 64)
	}
	runtime.GC()
	file, err := os.Create(os.Args[1])
	if err != nil || pprof.WriteHeapProfile(file) != nil || file.Close() != nil {
		os.Exit(1)
	}
}
