package genai

import "slices"

// appMetadata finds the session and user in the free-form metadata that several
// libraries let an app attach. The app chooses the keys, so these are trusted last.
var appMetadata = convention{
	keys: factKeys{
		sessionID: metadataKeys("session_id", "sessionId", "thread_id", "threadId", "conversation_id", "conversationId",
			"chat_id", "chatId"),
		userID: slices.Concat(metadataKeys("user_id", "userId"), liteLLMUserKeys, []string{mastraUserKey}),
	},
}

var metadataPrefixes = []string{
	"ai.telemetry.metadata.",
	"ai.settings.context.",
	"traceloop.association.properties.",
	"langsmith.metadata.",
	"mastra.metadata.",
}

func metadataKeys(names ...string) (keys []string) {
	for _, name := range names {
		for _, prefix := range metadataPrefixes {
			keys = append(keys, prefix+name)
		}
	}
	return keys
}
