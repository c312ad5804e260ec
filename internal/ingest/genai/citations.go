package genai

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
)

// Citation is a source that a model gave for what it said.
type Citation struct {
	Title, URL string
	Quote      string // the source's own words, where the provider gives them
}

// citationFields are where a part keeps its sources, which stay as the provider wrote them.
var citationFields = []string{"annotations", "citations"}

// Citations lists the sources of a part. One that is in no known format has its JSON as its title.
func Citations(part domain.Part) (citations []Citation) {
	fields := fieldsOf(nodeOf(part))
	for _, key := range citationFields {
		for item := range items(fields.get(key)) {
			citations = append(citations, readCitation(item))
		}
	}
	return citations
}

func readCitation(item node) Citation {
	if isString(item) {
		return Citation{URL: item.Str}
	}
	fields := fieldsOf(item)
	if inner := fieldsOf(fields.get("url_citation", "file_citation", "web", "retrievedContext")); inner != nil {
		fields = inner
	}
	citation := Citation{
		Title: fields.get("title", "document_title", "filename", "file_id").Str,
		URL:   fields.get("url", "uri", "source").Str,
		Quote: cmp.Or(fields.get("cited_text", "quote", "snippet").Str, item.Get("sourceContent.0.text").Str),
	}
	if citation == (Citation{}) {
		citation.Title = item.Raw
	}
	return citation
}

// citeBeside gives a message the sources that are listed beside its content.
func citeBeside(parts []domain.Part, message object) []domain.Part {
	for _, key := range citationFields {
		parts = cite(parts, key, message.take(key))
	}
	return parts
}

// candidateSources finds the sources that Gemini lists on a candidate, or Perplexity on the whole response.
func candidateSources(candidate node, response object) node {
	for _, path := range []string{
		"groundingMetadata.groundingChunks", "grounding_metadata.grounding_chunks",
		"citationMetadata.citationSources", "citationMetadata.citations", "citation_metadata.citations",
	} {
		if sources := candidate.Get(path); !isEmpty(sources) {
			return sources
		}
	}
	return response.get("search_results", "citations")
}

// cite puts sources on the last text, or on an empty one if that has sources already.
func cite(parts []domain.Part, key string, sources node) []domain.Part {
	if !sources.IsArray() || isEmpty(sources) {
		return parts
	}
	for i, part := range slices.Backward(parts) {
		if partType(part) != domain.PartText {
			continue
		}
		if fieldsOf(nodeOf(part)).has(key) {
			break
		}
		reopened := builder(slices.Clone(part[:len(part)-1]))
		parts[i] = reopened.with(key, sources).done()
		return parts
	}
	return append(parts, textPart(literal("")).with(key, sources).done())
}
