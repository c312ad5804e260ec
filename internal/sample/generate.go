package sample

import "time"

// Generate makes the sample data.
func Generate(_ time.Time, _ uint64) Set { return Set{} }
