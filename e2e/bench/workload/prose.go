package workload

import (
	"math/rand/v2"
	"strings"
	"sync"
)

const vocabularySize = 8000

// The commonest words are English; the rest are made of syllables, longer as they get rarer.
var (
	commonWords = strings.Fields(
		`the of and to a in is you that it for on with as are this be at or from have by not but what all
		we when your can there use an each which do how if will up about out then them so some would into has more`,
	)
	onsets = strings.Fields("b br c ch cl d dr f fl g gr h l m n p pl pr r s sh sp st t th tr v w")
	nuclei = strings.Fields("a e i o u a e i o ea ou ai")
	codas  = []string{"", "", "", "", "n", "r", "s", "t", "l", "nt", "ng", "ck"}
)

// draws holds each word about as often as Zipf's law has it, so that picking one is a single look-up.
var draws = sync.OnceValue(func() []string {
	random := rand.New(rand.NewPCG(1, 1))
	words := commonWords
	seen := map[string]bool{}
	for len(words) < vocabularySize {
		word := ""
		for range 1 + random.IntN(2) + min(len(words)/1000, 1) {
			word += pick(random, onsets) + pick(random, nuclei) + pick(random, codas)
		}
		if !seen[word] {
			seen[word] = true
			words = append(words, word)
		}
	}
	zipf := rand.NewZipf(random, 1.05, 2, vocabularySize-1)
	table := make([]string, 1<<18)
	for i := range table {
		table[i] = words[zipf.Uint64()]
	}
	return table
})

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// prose writes sentences, from half to one and a half times size in bytes. None of it needs escaping in JSON.
func prose(random *rand.Rand, size int) string {
	size = size/2 + random.IntN(size)
	words := draws()
	text := make([]byte, 0, size+200)
	for len(text) < size {
		start := len(text)
		for range 5 + random.IntN(14) {
			text = append(text, pick(random, words)...)
			if random.IntN(14) == 0 {
				text = append(text, ',')
			}
			text = append(text, ' ')
		}
		text[start] -= 'a' - 'A'
		text = append(append(text, pick(random, words)...), ". "...)
	}
	return string(text[:len(text)-1])
}
