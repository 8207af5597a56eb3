// Writes cpu.pprof and heap.pprof as Go's runtime makes them.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var kept [100][]byte

//go:noinline
func spin() {
	for end := time.Now().Add(400 * time.Millisecond); time.Now().Before(end); {
	}
}

//go:noinline
func hoard() {
	for i := range kept {
		kept[i] = make([]byte, 1<<20)
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	must(err)
	return file
}

func main() {
	must(pprof.StartCPUProfile(create("cpu.pprof")))
	spin()
	pprof.StopCPUProfile()

	runtime.MemProfileRate = 1
	hoard()
	runtime.GC()
	must(pprof.WriteHeapProfile(create("heap.pprof")))
}
