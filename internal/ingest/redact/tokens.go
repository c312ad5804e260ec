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
	azureChars  = alphabetOf(alnumChars + "-_.~")
	dotted      = alphabetOf(alnumChars + "-_.")
)

// Each prefix must hold one of prefixAnchors after its first byte.
var shapes = slices.Concat(
	each(shape{body: lowerBase32, least: 26, exact: true}, "div_"), // this product
	// OpenAI and its imitators, Anthropic, OpenRouter, Langfuse
	each(shape{body: urlSafe, least: 20, unbroken: 16}, "sk-"),
	each(shape{body: urlSafe, least: 20, unbroken: 10}, "sk-proj- sk-svcacct- sk-admin- sk-ant- sk-or- sk-lf-"),
	// Hugging Face, Groq, Replicate, Fireworks, ElevenLabs
	each(shape{body: alnum, least: 30}, "hf_ api_org_ gsk_ r8_ sk_"),
	each(shape{body: alnum, least: 22, unbroken: 22}, "fw_"),
	// LangSmith, Pinecone, Supabase, Jina, Weights & Biases
	each(shape{body: word, least: 30, unbroken: 16}, "lsv2_pt_ lsv2_sk_ pcsk_ sb_secret_ sbp_ jina_ wandb_v1_"),
	// xAI, Perplexity, Tavily, NVIDIA, Cerebras, Firecrawl, LlamaCloud
	each(shape{body: urlSafe, least: 30, unbroken: 20}, "xai- pplx- tvly- nvapi- csk- fc- llx-"),
	// AWS, Bedrock, Alibaba, Google
	each(shape{body: upperAlnum, least: 16, exact: true}, "AKIA ASIA ABIA"),
	each(shape{body: base64Std, least: 40}, "bedrock-api-key- ABSKQmVk"),
	each(shape{body: alnum, least: 20, exact: true}, "LTAI"),
	each(shape{body: urlSafe, least: 30}, "AIza"),
	each(shape{body: urlSafe, least: 20}, "GOCSPX-"),
	each(shape{body: dotted, least: 20}, "ya29."),
	// DigitalOcean, Heroku, Fly.io, PlanetScale, Pulumi, Prefect, OpenShift
	each(shape{body: alnum, least: 30}, "dop_v1_ doo_v1_ dor_v1_ pul- pnu_"),
	each(shape{body: urlSafe, least: 32}, "HRKU- fo1_ pscale_tkn_ pscale_pw_ pscale_oauth_ sha256~"),
	each(shape{body: base64Std, least: 100}, "fm1a_ fm1r_ fm2_"),
	// Vault, Doppler, 1Password, age
	each(shape{body: urlSafe, least: 24, unbroken: 10}, "hvs. hvb."),
	each(shape{body: dotted, least: 40, unbroken: 40}, "dp.pt. dp.st. dp.sa. dp.ct."),
	each(shape{body: base64Std, least: 50}, "ops_eyJ AGE-SECRET-KEY-1"),
	// GitHub, GitLab, Sourcegraph, npm, RubyGems, Clojars, PyPI, Docker
	each(shape{body: alnum, least: 30}, "ghp_ gho_ ghu_ ghs_ ghr_ npm_ rubygems_ CLOJARS_"),
	each(shape{body: word, least: 30, unbroken: 16}, "github_pat_ sgp_"),
	each(shape{body: dotted, least: 20}, "glpat- gldt- glrt- glptt- glcbt- glffct- glft- glimt- glagent- gloas- glsoat-"),
	each(shape{body: urlSafe, least: 20}, "pypi-AgE dckr_pat_"),
	// Grafana, Sentry, Dynatrace, New Relic, Postman
	each(shape{body: alphabetOf(alnumChars + "+/=_"), least: 32, unbroken: 16}, "glc_ glsa_ sntrys_ sntryu_"),
	each(shape{body: dotted, least: 27, unbroken: 24}, "dt0c01. NRAK- PMAK-"),
	// Slack, SendGrid, Brevo, Linear, Notion, Figma, ReadMe
	each(shape{body: urlSafe, least: 16, unbroken: 8}, "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xoxo- xapp-1-"),
	each(shape{body: dotted, least: 60, unbroken: 10}, "SG. xkeysib-"),
	each(shape{body: alnum, least: 30}, "lin_api_ ntn_ rdme_"),
	each(shape{body: urlSafe, least: 40}, "figd_"),
	// Stripe, Shopify, Square, Shippo, Duffel
	each(shape{body: alnum, least: 16}, "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_"),
	each(shape{body: alnum, least: 30}, "shpat_ shpss_ shpca_ shppa_ shippo_live_ shippo_test_"),
	each(shape{body: urlSafe, least: 22}, "sq0atp- sq0csp- duffel_live_ duffel_test_"),
)

const prefixAnchors = "-_.~IB"

// each gives one shape to several prefixes, which are separated by spaces.
func each(like shape, prefixes string) (shapes []shape) {
	for prefix := range strings.FieldsSeq(prefixes) {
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

// shapesAt lists the shapes under their anchor and the byte before it, which rules out most places at once.
var shapesAt = func() (index [256]*[256][]anchoredShape) {
	for _, anchor := range []byte(prefixAnchors) {
		index[anchor] = new([256][]anchoredShape)
	}
	for _, shape := range shapes {
		at := 1 + strings.IndexAny(shape.prefix[1:], prefixAnchors)
		listed := &index[shape.prefix[at]][shape.prefix[at-1]]
		*listed = append(*listed, anchoredShape{shape, at})
	}
	return index
}()

// findToken needs one of prefixAnchors to be at the place.
func findToken(text string, at int) stretch {
	if at == 0 || len(text)-at <= shortestRandom {
		return stretch{}
	}
	candidates := shapesAt[text[at]][text[at-1]]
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
		if sample := text[from:min(len(text), from+sampleBytes)]; shape.fits(sample) {
			body := strings.TrimRight(text[from:shape.body.skip(text, from)], ".")
			return stretch{start, from + len(body)}
		}
	}
	return stretch{}
}

// fits reports whether what follows the prefix starts with a token's body.
func (s *shape) fits(rest string) bool {
	body := rest[:s.body.skip(rest, 0)]
	if s.exact && alnum.skip(rest, 0) != s.least {
		return false
	}
	if len(body) < s.least || alnum.longestRun(body) < s.unbroken {
		return false
	}
	isMasked := strings.Contains(body, "xxxxxxxx") || strings.Contains(body, "XXXXXXXX")
	return !isMasked && (s.exact || !readsAsName(body))
}

// emphasised reports whether a word starts at start, but for one dash or underscore.
func emphasised(text string, start int) bool {
	return (text[start-1] == '_' || text[start-1] == '-') && startsWord(text, start-1, urlSafe)
}

// findAzureSecret finds an Entra ID client secret, which has a digit and Q~ after its first three characters.
func findAzureSecret(text string, tilde int) stretch {
	start := tilde - len("abc8Q")
	if start < 0 || text[tilde-1] != 'Q' || !digits[text[tilde-2]] || !startsWord(text, start, alnum) {
		return stretch{}
	}
	end := azureChars.skip(text, start)
	if length := end - tilde - 1; length < 31 || length > 35 {
		return nothingUpTo(end)
	}
	return stretch{start, end}
}

// findJWT finds a signed token's three segments, or an encrypted one's five. The first is a JSON object in base64.
func findJWT(text string, at int) stretch {
	start := at - len("ey")
	if start < 0 || text[start:at] != "ey" || !startsWord(text, start, urlSafe) {
		return stretch{}
	}
	header := urlSafe.skip(text, at)
	end := header
	segments := 1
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
