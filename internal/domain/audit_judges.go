package domain

// Measured is a figure with its 95% interval. Each is null where it is undefined.
type Measured struct {
	Value *float64 `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// JudgeOverview is one machine's part of an overview.
type JudgeOverview struct {
	Author Author `json:"author"`
	Summary
	Bins  []int     `json:"distribution" doc:"A count for each of the overview's bins."`
	Trend []Summary `json:"trend" doc:"One for each of the overview's periods."`
}

// Judge compares a machine author with the final label.
type Judge struct {
	Author Author `json:"author"`
	Matching
	SplitItems        int       `json:"split_items" doc:"Items whose final label is a median between two steps of the scale, such as 3.5."`
	AllowingSplits    *Matching `json:"allowing_splits" doc:"With split items: the figures when the step on either side of such a median matches it."`
	Spearman          *float64  `json:"spearman"`
	MeanError         *float64  `json:"mean_error" doc:"The mean of judge minus final label."`
	MeanAbsoluteError *float64  `json:"mean_absolute_error"`
	Reading           string    `json:"reading"`
}

// Fairly gives the figures to go by, in which no final label is out of the judge's reach.
func (j Judge) Fairly() Matching {
	if j.AllowingSplits != nil {
		return *j.AllowingSplits
	}
	return j.Matching
}

// Matching is how a judge's values match the final labels. Its intervals allow for items with the same input.
type Matching struct {
	Comparison
	AgreementLow  *float64      `json:"agreement_low"`
	AgreementHigh *float64      `json:"agreement_high"`
	KappaLow      *float64      `json:"kappa_low"`
	KappaHigh     *float64      `json:"kappa_high"`
	Classes       []ClassResult `json:"classes"`
	TooFew        bool          `json:"too_few" doc:"Whether few inputs have an unusual final label, so that there is too little to go on."`
}

// MeasuredKappa is kappa with its interval.
func (m Matching) MeasuredKappa() Measured { return Measured{m.Kappa, m.KappaLow, m.KappaHigh} }

// MeasuredAgreement is the share that match, with its interval.
func (m Matching) MeasuredAgreement() Measured {
	return Measured{m.Agreement, m.AgreementLow, m.AgreementHigh}
}

// ClassResult is how a judge does on one value.
type ClassResult struct {
	Label         Value    `json:"label"`
	Items         int      `json:"items" doc:"Items whose final label is this value."`
	Predicted     int      `json:"predicted" doc:"Items that the judge gave this value."`
	Recall        *float64 `json:"recall"`
	RecallLow     *float64 `json:"recall_low"`
	RecallHigh    *float64 `json:"recall_high"`
	Precision     *float64 `json:"precision"`
	PrecisionLow  *float64 `json:"precision_low"`
	PrecisionHigh *float64 `json:"precision_high"`
}

// MeasuredRecall is recall with its interval.
func (c ClassResult) MeasuredRecall() Measured { return Measured{c.Recall, c.RecallLow, c.RecallHigh} }

// MeasuredPrecision is precision with its interval.
func (c ClassResult) MeasuredPrecision() Measured {
	return Measured{c.Precision, c.PrecisionLow, c.PrecisionHigh}
}

// TwoJudgesQuery asks how two judges compare.
type TwoJudgesQuery struct {
	AuditQuery
	A string `query:"a" json:"a,omitzero" doc:"A machine author's id or name."`
	B string `query:"b" json:"b,omitzero" doc:"Another."`
}

// What two judges are compared by.
const (
	ByMatches = "agreement"
	ByError   = "mean_absolute_error"
)

// TwoJudges compares two judges on the items that both scored and that have a final label.
type TwoJudges struct {
	Subject
	A          Judge    `json:"a"`
	B          Judge    `json:"b"`
	Items      int      `json:"items"`
	Inputs     int      `json:"inputs"`
	BothRight  int      `json:"both_right"`
	OnlyARight int      `json:"only_a_right"`
	OnlyBRight int      `json:"only_b_right"`
	BothWrong  int      `json:"both_wrong"`
	Measure    string   `json:"measure" enum:"agreement,mean_absolute_error"`
	Difference Measured `json:"difference" doc:"In the measure, b less a. Items with the same input are averaged first."`
	Better     *Author  `json:"better" doc:"null unless the difference is beyond chance."`
	Reading    string   `json:"reading"`
}
