package db

import "testing"

func TestAPassVisitsEveryPageWhileTheFileGrows(t *testing.T) {
	const pages = 3*pagesPerCall + 7
	pass := gapPass{last: pagesPerCall}
	visited := map[int64]int{}
	pass.restart.Store(true)
	for call := range int64(6) {
		for _, page := range pass.next(pages + call*1000) {
			visited[page]++
		}
	}
	for page := int64(1); page <= pages; page++ {
		if visited[page] != 1 {
			t.Fatalf("page %d was visited %d times", page, visited[page])
		}
	}
}
