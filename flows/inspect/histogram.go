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

// Histogram counts durations by bucket, in a form that can be stored and summed.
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

// Cumulative gives the count within each finite bound, as Prometheus takes it, and the whole count.
func (h Histogram) Cumulative() (buckets map[float64]uint64, count uint64) {
	buckets = map[float64]uint64{}
	for i, bound := range bounds() {
		if i < len(h.Counts) {
			count += uint64(h.Counts[i])
		}
		buckets[bound] = count
	}
	delete(buckets, math.Inf(1))
	return buckets, count
}

// quantile is the lowest bound that the given share of the durations stay within.
func (h Histogram) quantile(share float64) float64 {
	buckets, count := h.Cumulative()
	if count == 0 {
		return 0
	}
	finite := bounds()[:len(buckets)]
	for _, bound := range finite {
		if float64(buckets[bound]) >= share*float64(count) {
			return bound
		}
	}
	return finite[len(finite)-1]
}

// Spread is the median and the 90th percentile of some durations, in seconds.
type Spread struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P90   float64 `json:"p90"`
}

// spreadOf uses the nearest-rank method.
func spreadOf(samples []time.Duration) Spread {
	if len(samples) == 0 {
		return Spread{}
	}
	slices.Sort(samples)
	rank := func(percent int) float64 { return samples[(len(samples)*percent+99)/100-1].Seconds() }
	return Spread{len(samples), rank(50), rank(90)}
}
