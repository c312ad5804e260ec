package cli

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/client"
	"divergent/internal/domain"
)

func flagName(parameter string) string { return strings.ReplaceAll(parameter, "_", "-") }

// parameterFlag is a flag that sets one of the API's parameters.
type parameterFlag struct{ client.Parameter }

func (f parameterFlag) String() string {
	if f.Value.IsZero() {
		return f.Default
	}
	return fmt.Sprint(f.Value.Interface())
}

func (f parameterFlag) Type() string {
	if f.Value.CanInt() {
		return "int"
	}
	if f.Value.CanFloat() {
		return "number"
	}
	return "string"
}

// addParameterFlags gives a command a flag for each parameter of a query, apart from some.
func addParameterFlags(command *cobra.Command, query any, except ...string) {
	flags := command.Flags()
	flags.SortFlags = false
	for _, parameter := range client.Parameters(query) {
		name := flagName(parameter.Name)
		usage := asUsage(parameter.Doc)
		switch {
		case slices.Contains(except, parameter.Name):
			continue
		case parameter.Value.Kind() == reflect.Bool:
			flags.BoolVar(parameter.Value.Addr().Interface().(*bool), name, false, usage)
			continue
		case parameter.Value.Kind() == reflect.Slice:
			usage += " (repeatable)"
		case parameter.Name == "queue":
			usage = "only what is in this queue: its id or name"
		}
		flags.Var(parameterFlag{parameter}, name, usage)
		completeFlag(command, name, cobra.FixedCompletions(parameter.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

// asUsage turns a sentence of the API's description into a flag's help.
func asUsage(doc string) string {
	doc = strings.TrimSuffix(strings.Replace(doc, "true, for ", "only ", 1), ".")
	first, _, _ := strings.Cut(doc, " ")
	if len(first) > 1 && first == strings.ToUpper(first) { // such as KEY=VALUE
		return doc
	}
	return strings.ToLower(domain.Clip(doc, 1)) + doc[min(1, len(doc)):]
}

// finish adds what the client commands share.
func finish(command *cobra.Command) *cobra.Command {
	command.Flags().SortFlags = false
	command.Flags().Bool("json", false, "print JSON, as the API gives it")
	if command.ValidArgsFunction == nil {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}
	return command
}

func addYesFlag(command *cobra.Command) {
	command.Flags().BoolP("yes", "y", false, "don't ask first")
}

// given is a flag's value if the flag was used, and otherwise nil.
func given[T any](r *run, flag string, value T) *T {
	if !r.command.Flags().Changed(flag) {
		return nil
	}
	return &value
}

// forbid fails if any of these flags was used. The reason finishes the sentence that the flag starts.
func (r *run) forbid(reason string, flags ...string) error {
	for _, flag := range flags {
		if r.command.Flags().Changed(flag) {
			return usageError(r.command, "--%s %s", flag, reason)
		}
	}
	return nil
}

// name is a command's one argument, which may be given as --name instead.
func (r *run) name(flag string) (string, error) {
	switch {
	case len(r.args) > 0:
		return r.args[0], r.forbid("and the argument are the same thing; give one", "name")
	case flag == "":
		return "", usageError(r.command, "a name is missing from: %s", r.command.UseLine())
	default:
		return flag, nil
	}
}
