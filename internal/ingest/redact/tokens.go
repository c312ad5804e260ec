package redact

import (
	"slices"
	"strings"
)

// shape is a kind of token that its prefix gives away.
type shape struct {
	prefix string
	body   *alphabet
	least  int  // bytes after the prefix
	exact  bool // and no more than that
	// unbroken is how many letters and digits in a row a token has somewhere.
	// It tells a token from a hyphenated name that happens to start like one.
	unbroken int
}

var (
	lowerBase32 = alphabetOf(lowerChars + "234567")
	upperAlnum  = alphabetOf(upperChars + digitChars)
	word        = alphabetOf(alnumChars + "_")
)

// Each prefix must hold an anchor of findToken's after its first byte.
var shapes = slices.Concat(
	each(shape{body: lowerBase32, least: 26, exact: true}, "div_"), // this product
	// OpenAI and its imitators, Anthropic, OpenRouter, Langfuse
	each(shape{body: urlSafe, least: 20, unbroken: 16}, "sk-"),
	each(
		shape{body: urlSafe, least: 20, unbroken: 10},
		"sk-proj-",
		"sk-svcacct-",
		"sk-admin-",
		"sk-ant-",
		"sk-or-",
		"sk-lf-",
	),
	// AWS, Bedrock, Google
	each(shape{body: upperAlnum, least: 16, exact: true}, "AKIA", "ASIA"),
	each(shape{body: base64Std, least: 40}, "bedrock-api-key-"),
	each(shape{body: urlSafe, least: 30}, "AIza"),
	each(shape{body: urlSafe, least: 20}, "GOCSPX-"),
	each(shape{body: alphabetOf(alnumChars + "-_."), least: 20}, "ya29."),
	// GitHub, GitLab, npm, PyPI, Docker
	each(shape{body: alnum, least: 30}, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "npm_"),
	each(shape{body: word, least: 30, unbroken: 16}, "github_pat_"),
	each(shape{body: urlSafe, least: 20}, "glpat-", "gldt-", "glrt-", "glptt-", "pypi-AgE", "dckr_pat_"),
	// Slack, Stripe
	each(
		shape{body: urlSafe, least: 16, unbroken: 8},
		"xoxb-",
		"xoxp-",
		"xoxa-",
		"xoxr-",
		"xoxs-",
		"xoxe-",
		"xoxc-",
		"xapp-1-",
	),
	each(shape{body: alnum, least: 16}, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"),
	// Hugging Face, Groq, Replicate, Shopify, DigitalOcean, Linear, Notion
	each(shape{body: alnum, least: 30}, "hf_", "gsk_", "r8_", "shpat_", "shpss_", "dop_v1_", "lin_api_", "ntn_"),
	// LangSmith, Pinecone, Supabase, xAI, Perplexity, Tavily, NVIDIA, Cerebras
	each(shape{body: word, least: 30, unbroken: 16}, "lsv2_pt_", "lsv2_sk_", "pcsk_", "sb_secret_"),
	each(shape{body: urlSafe, least: 30, unbroken: 20}, "xai-", "pplx-", "tvly-", "nvapi-", "csk-"),
)

func each(like shape, prefixes ...string) (shapes []shape) {
	for _, prefix := range prefixes {
		like.prefix = prefix
		shapes = append(shapes, like)
	}
	return shapes
}

// anchoredShape is a shape with the place of its anchor in its prefix.
type anchoredShape struct {
	shape
	anchor int
}

// shapesAfter lists the shapes under the byte before their anchor, which rules out most places at once.
var shapesAfter = func() (index [256][]anchoredShape) {
	for _, shape := range shapes {
		anchor := 1 + strings.IndexAny(shape.prefix[1:], "-_I9")
		before := shape.prefix[anchor-1]
		index[before] = append(index[before], anchoredShape{shape, anchor})
	}
	return index
}()

func findToken(text string, at int) stretch {
	if at == 0 {
		return stretch{}
	}
	candidates := shapesAfter[text[at-1]]
	for i := range candidates {
		shape := &candidates[i]
		start := at - shape.anchor
		if start < 0 || text[start] != shape.prefix[0] || !strings.HasPrefix(text[start:], shape.prefix) {
			continue
		}
		// A prefix inside a longer word, or inside URL-safe base64, is an accident.
		if !startsWord(text, start, urlSafe) && !emphasised(text, start) {
			continue
		}
		from := start + len(shape.prefix)
		end := shape.body.skip(text, from)
		if shape.exact && (end-from != shape.least || end < len(text) && alnum[text[end]]) {
			continue
		}
		if end-from >= shape.least && alnum.longestRun(text[from:end]) >= shape.unbroken {
			return stretch{start, end}
		}
	}
	return stretch{}
}

// emphasised reports whether a word starts at start, but for one dash or underscore.
func emphasised(text string, start int) bool {
	return (text[start-1] == '_' || text[start-1] == '-') && startsWord(text, start-1, urlSafe)
}

func findDashed(text string, at int) stretch {
	if strings.HasPrefix(text[at:], blockBegin) {
		return findPrivateKey(text, at)
	}
	return findToken(text, at)
}

// findJWT finds a signed token's three segments, or an encrypted one's five. The first is a JSON object in base64.
func findJWT(text string, at int) stretch {
	start := at - len("ey")
	if start < 0 || text[start:at] != "ey" || !startsWord(text, start, urlSafe) {
		return stretch{}
	}
	header := urlSafe.skip(text, at)
	end, segments := header, 1
	for ; segments < 5 && strings.HasPrefix(text[end:], "."); segments++ {
		next := urlSafe.skip(text, end+1)
		if segments >= 3 && next-end < 16 {
			break // a full stop, and the next sentence
		}
		end = next
	}
	if segments < 3 || header-start < 10 || end-header < 10 {
		return nothingUpTo(header)
	}
	return stretch{start, end}
}
