package reading

// isDamaged says whether the conversation, or one of its steps, lacks content that was stored.
func (r Reading) isDamaged() bool {
	for _, step := range r.Steps {
		if step.Damaged {
			return true
		}
	}
	return r.Conversation.Damaged
}
