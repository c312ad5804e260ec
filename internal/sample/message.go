package sample

import (
	"encoding/base64"

	"divergent/internal/domain"
)

// message and part have the shapes of OpenTelemetry's GenAI conventions.
type message struct {
	Role         string `json:"role"`
	Parts        []part `json:"parts"`
	FinishReason string `json:"finish_reason,omitzero"`
}

type part struct {
	Type      string   `json:"type"`
	ID        string   `json:"id,omitzero"`
	Name      string   `json:"name,omitzero"`
	Modality  string   `json:"modality,omitzero"`
	MIMEType  string   `json:"mime_type,omitzero"`
	Content   string   `json:"content,omitzero"`
	Arguments jsonText `json:"arguments,omitzero"`
	Response  jsonText `json:"response,omitzero"`
}

// say makes a message of reasoning and text, either of which may be empty.
func say(role, reasoning, text string) message {
	m := message{Role: role}
	if reasoning != "" {
		m.Parts = append(m.Parts, part{Type: domain.PartReasoning, Content: reasoning})
	}
	if text != "" {
		m.Parts = append(m.Parts, part{Type: domain.PartText, Content: text})
	}
	return m
}

func imagePart(png []byte) part {
	return part{
		Type:     domain.PartBlob,
		Modality: "image",
		MIMEType: "image/png",
		Content:  base64.StdEncoding.EncodeToString(png),
	}
}

func (m message) text() (text string) {
	for _, p := range m.Parts {
		if p.Type == domain.PartText {
			text += p.Content
		}
	}
	return text
}

// tokens is a plausible count: about four bytes each, with a little for each message and a flat rate for an image.
func tokens(messages ...message) (count int) {
	for _, m := range messages {
		count += 4
		for _, p := range m.Parts {
			if p.Type == domain.PartBlob {
				count += 255
			} else {
				count += (len(p.ID) + len(p.Name) + len(p.Content) + len(p.Arguments) + len(p.Response)) / 4
			}
		}
	}
	return count
}
