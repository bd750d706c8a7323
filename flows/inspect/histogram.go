package inspect

import (
	"math"
	"slices"
	"time"
)

// bounds are the upper ends of a histogram's buckets, in seconds. Stored totals depend on them.
func bounds() []float64 {
	return []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2, 3, 5, 7.5, 10, 15, 20, 30, 45, 60, 120, 300, 600, math.Inf(1)}
}

// Histogram counts durations by bucket.
type Histogram struct {
	Counts  []int   `json:"counts"`
	Seconds float64 `json:"seconds"` // their sum
}

func (h *Histogram) observe(d time.Duration) {
	bucket, _ := slices.BinarySearch(bounds(), d.Seconds())
	h.grow(bucket + 1)
	h.Counts[bucket]++
	h.Seconds += d.Seconds()
}

func (h *Histogram) add(other Histogram) {
	h.grow(len(other.Counts))
	for i, n := range other.Counts {
		h.Counts[i] += n
	}
	h.Seconds += other.Seconds
}

func (h *Histogram) grow(buckets int) {
	for len(h.Counts) < buckets {
		h.Counts = append(h.Counts, 0)
	}
}

// upTo is the bound that the given share of the durations stay within.
func (h Histogram) upTo(share float64) float64 {
	total, seen, limits := 0, 0, bounds()
	for _, n := range h.Counts {
		total += n
	}
	for i, n := range h.Counts {
		if seen += n; n > 0 && float64(seen) >= share*float64(total) {
			return limits[min(i, len(limits)-2)]
		}
	}
	return 0
}

// Spread is the median and the 90th percentile of some durations, in seconds.
type Spread struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P90   float64 `json:"p90"`
}

// spreadOf goes by the nearest rank.
func spreadOf(samples []time.Duration) Spread {
	if len(samples) == 0 {
		return Spread{}
	}
	slices.Sort(samples)
	rank := func(percent int) float64 { return samples[(len(samples)*percent+99)/100-1].Seconds() }
	return Spread{len(samples), rank(50), rank(90)}
}
