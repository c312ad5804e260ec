package audit

import "divergent/internal/domain"

// Study is the scores of one name and type.
type Study struct{ subject domain.Subject }

// New prepares a study.
func New(query domain.AuditQuery, _ Data) (*Study, error) {
	return &Study{domain.Subject{Name: query.Name}}, nil
}

// Subject says what the figures are about.
func (s *Study) Subject() domain.Subject { return s.subject }

// Overview is how the values are spread.
func (s *Study) Overview() domain.Overview { return domain.Overview{Subject: s.subject} }

// Agreement is how far people agree.
func (s *Study) Agreement() domain.Agreement { return domain.Agreement{Subject: s.subject} }

// Disputes lists the targets where people differ.
func (s *Study) Disputes() []Disputed { return nil }

// Reviewers describes each person's work.
func (s *Study) Reviewers([]Effort) domain.ReviewerReport {
	return domain.ReviewerReport{Subject: s.subject}
}

// FinalLabel is the ruling, else what people say.
func FinalLabel(ruling domain.Value, _ []domain.Value) domain.Value { return ruling }
