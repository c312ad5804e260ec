package genai

import "strings"

// thinkingTags are those in which models write their reasoning at the start of an answer.
var thinkingTags = []string{"think", "thinking", "thought", "reasoning", "scratchpad"}

// SplitThinking separates the reasoning that opens a model's text, with its tags, from the answer.
// Together they are the whole text. Reasoning that was never closed has no answer.
func SplitThinking(text string) (thinking, answer string) {
	start := strings.TrimSpace(text)
	if strings.HasPrefix(start, "<") {
		for _, tag := range thinkingTags {
			if strings.HasPrefix(start, "<"+tag+">") {
				return splitAfter(text, "</"+tag+">")
			}
		}
	}
	// Some chat templates put the opening tag in the prompt, so only the closing one is in the text.
	const loneEnd = "\n</think>\n"
	before, _, found := strings.Cut(text, loneEnd)
	if found && !strings.Contains(before, "<think>") && !strings.Contains(before, "```") {
		return splitAfter(text, loneEnd)
	}
	return "", text
}

// splitAfter cuts text after a tag and the line ends that follow it.
func splitAfter(text, tag string) (before, after string) {
	_, after, _ = strings.Cut(text, tag)
	after = strings.TrimLeft(after, "\r\n")
	return text[:len(text)-len(after)], after
}

func withoutThinking(text string) string {
	_, answer := SplitThinking(text)
	return answer
}
