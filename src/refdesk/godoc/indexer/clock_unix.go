//go:build unix

package main

import (
	"syscall"
	"time"
)

// processorTime does not run faster when the machine is busy.
func processorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
