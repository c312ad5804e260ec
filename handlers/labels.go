package handlers

import (
	"divergent/internal/domain"
	"divergent/views/layout"
)

// loadLabels is for a page that names scores or shows a filter, which would otherwise be in the API's words.
func (v *Visit) loadLabels() (err error) {
	var criteria domain.Criteria
	var authors domain.Authors
	if v.caller.Can(domain.ToSeeQueues.OrAnnotator()) {
		criteria, err = v.api.Criteria(v.ctx)
		if err != nil {
			return err
		}
	}
	if v.caller.Can(domain.ToSeeQueues) {
		authors, err = v.api.Authors(v.ctx)
		if err != nil {
			return err
		}
	}
	v.ctx = layout.WithLabels(v.ctx, criteria.Criteria, authors.Authors)
	return nil
}
