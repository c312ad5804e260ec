package handlers

import (
	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/layout"
)

const snapshotsPath = "/audit/snapshots"

// Snapshots lists the frozen sets, and offers to make one of the slice.
func (v *Visit) Snapshots() error {
	frame, err := v.auditFrame(snapshotsPath)
	if err != nil {
		return err
	}
	return v.renderInFrame(frame, func(frame audit.Frame) (templ.Component, error) {
		all, err := v.api.Snapshots(v.ctx)
		return audit.Snapshots(frame, all.Snapshots), err
	})
}

// SnapshotTraces opens the traces that a snapshot of the slice would freeze.
func (v *Visit) SnapshotTraces() error {
	if err := v.caller.Scopes.Require(domain.ToAudit); err != nil {
		return err
	}
	return v.goTo(layout.TracesURL(v.auditScope().Filter()))
}

// CreateSnapshot freezes the traces of the slice that is posted with it, which may not have been applied yet.
func (v *Visit) CreateSnapshot() error {
	scope := v.auditScopeIn(v.form())
	request := domain.NewSnapshot{Name: v.text("snapshot_name"), Filter: scope.Filter()}
	if _, err := v.api.CreateSnapshot(v.ctx, request); err != nil {
		return err
	}
	return v.goTo(layout.URL(snapshotsPath, domain.EncodeQuery(scope)))
}

// DeleteSnapshot deletes one.
func (v *Visit) DeleteSnapshot() error {
	if _, err := v.api.DeleteSnapshot(v.ctx, v.Param("snapshot")); err != nil {
		return err
	}
	return v.goTo(layout.URL(snapshotsPath, v.QueryParams()))
}

// ExportSnapshot passes the API's stream on as a download.
func (v *Visit) ExportSnapshot() error {
	response, err := v.api.ExportSnapshot(v.ctx, v.Param("snapshot"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return v.passOn(response, "Content-Type", "Content-Disposition")
}
