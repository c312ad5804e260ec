package layout

import "divergent/internal/domain"

// PairURL is the page of two traces side by side, or something under it.
func PairURL(pair domain.TracePair, rest string) string {
	return "/pairs/" + pair.A + "/" + pair.B + rest
}

// PairURLFrom is a pair's page, whose back arrow leads to the address from.
func PairURLFrom(from string, pair domain.TracePair) string {
	return URL(PairURL(pair, ""), nil, "from", from)
}
