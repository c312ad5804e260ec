package genai

import "divergent/internal/domain"

// documentContent reads what a retriever returned as a list of documents, or else as it came.
func documentContent(value node) *domain.Content {
	list := value
	for range maxWrappers {
		wrapper := fieldsOf(list)
		inner := wrapper.take("documents", "output", "outputs", "results", "docs", "nodes", "matches")
		if !inner.Exists() || wrapper.hasMore() {
			break
		}
		list = inner
	}
	if !list.IsArray() {
		return valueContent(value)
	}
	var documents [][]byte
	for item := range items(list) {
		document := readDocument(item)
		if document == nil {
			return valueContent(value)
		}
		documents = append(documents, document)
	}
	return listContent(documents)
}

func listContent(elements [][]byte) *domain.Content {
	list := []byte{'['}
	for i, element := range elements {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, element...)
	}
	return &domain.Content{Value: append(list, ']')}
}

func readDocument(item node) []byte {
	if isString(item) {
		return document(item, node{}, node{}, node{})
	}
	var score node
	fields := fieldsOf(item)
	inner := fieldsOf(fields.get("node", "document"))
	if item.IsArray() && item.Get("#").Int() == 2 { // LangChain pairs a document with its score
		fields = fieldsOf(item.Get("0"))
		score = item.Get("1")
	} else if inner != nil && !fields.hasMore("node", "document", "score", "class_name") {
		fields, score = inner, fields.get("score")
	}
	if inner := langChainArguments(fields); inner != nil {
		fields = inner
	}
	content := fields.take("page_content", "pageContent", "content", "text", "document.content")
	id := fields.take("id", "id_", "document.id")
	if !score.Exists() {
		score = fields.take("score", "relevance_score", "document.score")
	}
	if !isString(content) && (content.Exists() || !id.Exists() || !score.Exists()) {
		return nil // OpenTelemetry's documents may be just an id and a score
	}
	if fields.get("type").Str == "Document" {
		fields.take("type")
	}
	return document(content, id, score, documentMetadata(fields))
}

// documentMetadata is a document's metadata, with the fields that weren't understood.
func documentMetadata(fields object) node {
	metadata := fields.take("metadata", "meta", "document.metadata")
	if !fields.hasMore() {
		return metadata
	}
	// Nested, so that no key of one can hide a key of the other.
	if !isEmpty(metadata) {
		return builder(nil).with("metadata", metadata).withRest(fields).node()
	}
	return builder(nil).withRest(fields).node()
}

func document(content, id, score, metadata node) []byte {
	card := builder(nil).with("content", asText(content)).with("id", id).with("score", score)
	if !isEmpty(metadata) {
		card = card.with("metadata", metadata)
	}
	return card.done()
}
