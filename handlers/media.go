package handlers

import (
	"bytes"
	"io"
	"net/http"
	"time"
)

var mediaHeaders = []string{
	"Content-Type", "Content-Disposition", "Content-Security-Policy", "Cross-Origin-Resource-Policy",
}

// Media passes on an image, a recording or a file, with the API's headers, which keep it inert.
func (v *Visit) Media() error {
	response, err := v.api.Media(v.ctx, v.Param("trace"), v.Param("span"), v.Param("media"))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if v.Request().Header.Get("Range") == "" {
		return v.passOn(response, mediaHeaders...)
	}
	// A player can seek only if it is given the range that it asks for.
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	v.copyHeaders(response, mediaHeaders)
	http.ServeContent(v.Response(), v.Request(), "", time.Time{}, bytes.NewReader(data))
	return nil
}

// passOn streams a reply of the API to the browser, with some of its headers.
func (v *Visit) passOn(response *http.Response, headers ...string) error {
	v.copyHeaders(response, headers)
	if _, err := io.Copy(v.Response(), response.Body); err != nil {
		panic(http.ErrAbortHandler) // so that the browser marks the download as failed
	}
	return nil
}

func (v *Visit) copyHeaders(response *http.Response, names []string) {
	for _, name := range names {
		v.Response().Header().Set(name, response.Header.Get(name))
	}
}
