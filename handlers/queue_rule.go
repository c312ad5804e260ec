package handlers

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/queues"
)

// PreviewRule counts what the rule in the queue's form would add, as it is typed.
func (v *Visit) PreviewRule() error {
	if v.FormValue("rule") == "" {
		return v.HTML(http.StatusOK, "")
	}
	rule, err := v.queueRule()
	var count domain.Added
	if err == nil {
		count, err = v.api.PreviewRule(v.ctx,
			domain.RulePreview{Rule: *rule, Kind: v.queueKind(), Queue: v.QueryParam("of")})
	}
	if domain.HasCode(err, domain.InvalidRequest) { // it is half typed, and saving will say what is wrong
		return v.HTML(http.StatusOK, "")
	}
	if err != nil {
		return err
	}
	return v.render(queues.RuleCount(words.Count(count.Added, v.queueKind().Noun()), v.ruleAsTyped()))
}

// ruleAsTyped is a fingerprint of the form's rule.
func (v *Visit) ruleAsTyped() string {
	typed := domain.EncodeQuery(domain.DecodeFilter(v.form()))
	for _, name := range []string{"kind", "sample", "max_items", "leave_out", "from_now"} {
		typed.Set(name, v.FormValue(name))
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(typed.Encode())))
}

// checkRuleWasCounted refuses a rule that would take past traces, if the lead saved before its count was on screen.
func (v *Visit) checkRuleWasCounted(rule *domain.QueueRule) error {
	if rule == nil || !v.isRuleEdited() || v.FormValue("counted") == v.ruleAsTyped() {
		return nil
	}
	count, err := v.api.PreviewRule(v.ctx, domain.RulePreview{Rule: *rule, Kind: v.queueKind(), Queue: v.Param("queue")})
	if err != nil || count.Added == 0 {
		return err
	}
	return domain.Errorf(domain.Conflict, "this rule adds %s from those already here; save again to go ahead",
		words.Count(count.Added, v.queueKind().Noun()))
}

// share reads a percentage, up to most, as a share of 1. It is nil if the field is empty.
func (v *Visit) share(name string, most float64) (*float64, error) {
	percent, err := v.number(name)
	if percent == nil {
		return nil, err
	}
	if *percent < 0 || *percent > most {
		return nil, domain.Invalid(name, "must be a percentage from 0 to %v", most)
	}
	return new(*percent / 100), nil
}
