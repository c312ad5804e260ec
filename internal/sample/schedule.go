package sample

import (
	"math"
	"slices"
	"time"
)

// history is how far back sessions are drawn. It leaves room, within 14 days, to move them apart.
const history = 14*24*time.Hour - 6*time.Hour

// schedule sets when each turn's trace arrives. Sessions keep their order and never overlap.
func schedule(sessions []session, now time.Time, noise dice) {
	ends := make([]time.Time, 0, len(sessions))
	for len(ends) < len(sessions) {
		if at := now.Add(-noise.between(0, history)); noise.chance(traffic(at.UTC())) {
			ends = append(ends, at)
		}
	}
	slices.SortFunc(ends, time.Time.Compare)

	latest := now.Add(-noise.between(2*time.Minute, 5*time.Minute))
	ends[len(ends)-1] = latest
	for i, s := range slices.Backward(sessions) {
		if ends[i].Before(latest) {
			latest = ends[i]
		}
		arrivals := make([]time.Time, len(s.Turns))
		for turn := range slices.Backward(arrivals) {
			arrivals[turn] = latest.UTC().Truncate(time.Microsecond)
			latest = latest.Add(-noise.between(50*time.Second, 150*time.Second))
		}
		sessions[i].arrivals = arrivals
	}
}

// traffic is how busy the apps are, from 0 to 1: most in the afternoon, and less at weekends.
func traffic(at time.Time) float64 {
	const busiestHour = 14
	level := 0.53 + 0.47*math.Cos(2*math.Pi*float64(at.Hour()-busiestHour)/24)
	if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
		level *= 0.6
	}
	return level
}
