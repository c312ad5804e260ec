package genai

import "divergent/internal/domain"

// crewAI reads a crew's and a task's spans, as OpenInference and CrewAI itself send them.
var crewAI = convention{
	keys:        factKeys{marker: {"crew_key", "task_key"}},
	contentKeys: []string{crewTasks, crewTaskDescription, "task_output", "crew_output"},
	input:       crewInput,
	output:      crewOutput,
}

const (
	crewTasks           = "crew_tasks"
	crewTaskDescription = "formatted_description"
)

// crewInput is what a task, or a crew that was given no inputs, was asked to do.
func crewInput(span source) *domain.Content {
	if description := verbatim(span.Attributes.Get(crewTaskDescription)); description.Exists() {
		return spoken(domain.RoleUser, description)
	}
	if present(span.Attributes.Get("task_key")) { // its input.value is the agent's settings
		return spoken(domain.RoleUser, crewResult(span).get("description"))
	}
	if !isEmpty(loose(span.Attributes.Get("input.value"))) {
		return nil
	}
	var tasks []domain.Part
	for task := range items(loose(span.Attributes.Get(crewTasks))) {
		tasks = appendParts(tasks, fieldsOf(task).get("description"))
	}
	return said(domain.RoleUser, tasks)
}

func crewOutput(span source) *domain.Content {
	if answer := crewResult(span).get("raw"); isString(answer) {
		return spoken(domain.RoleAssistant, answer)
	}
	return spoken(domain.RoleAssistant, verbatim(first(span.Attributes, "task_output", "crew_output")))
}

func crewResult(span source) object { return fieldsOf(loose(span.Attributes.Get("output.value"))) }
