package main

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

type statusError struct{ code int }

func (e *statusError) Error() string { return http.StatusText(e.code) }

type feed struct {
	Titles []string `xml:"channel>item>title"`
}

func (a *app) fetchFeed(addr string) (f feed, err error) {
	res, err := a.client.Get(addr) // bug: unclosed-body
	if err != nil {
		return f, err
	}
	if res.StatusCode != http.StatusOK {
		return f, fmt.Errorf("fetch %s: %w", addr, &statusError{res.StatusCode})
	}
	err = xml.NewDecoder(io.LimitReader(res.Body, 8<<20)).Decode(&f)
	return f, err
}

func (a *app) feedGone(addr string) (bool, error) {
	_, err := a.fetchFeed(addr)
	if se, ok := err.(*statusError); ok && se.code == http.StatusGone { // bug: wrapped-comparison
		return true, nil
	}
	return false, err
}

func (a *app) announce(hooks []string) {
	for _, hook := range hooks {
		pace := time.NewTicker(time.Second)
		defer pace.Stop()                                                 // bug: defer-in-loop
		if _, err := a.client.Post(hook, "text/plain", nil); err != nil { // bug: unclosed-body
			log.Printf("announce: %v", err)
		}
		<-pace.C
	}
}

func (a *app) unpack(zr *zip.Reader) error {
	for _, entry := range zr.File {
		src, err := entry.Open()
		if err != nil {
			return err
		}
		defer src.Close() // bug: defer-in-loop
		data, err := io.ReadAll(http.MaxBytesReader(nil, src, 1<<28))
		if err != nil {
			return nil // bug: wrong-error
		}
		if err := os.WriteFile(filepath.Join(a.media, entry.Name), data, 0o600); err != nil { // bug: path-traversal
			return err
		}
	}
	return nil
}

func (a *app) storedBytes(ids []int64) (total int64, err error) {
	for _, id := range ids {
		info, err := os.Stat(filepath.Join(a.media, fmt.Sprintf("%d.mp3", id)))
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return 0, err
		}
		total += info.Size() // bug: nil-dereference
	}
	return total, nil
}

func (f feed) tagTracks() error {
	for i, title := range f.Titles {
		args := []string{"-c", fmt.Sprintf("id3v2 -t %q track%d.mp3", title, i)}
		if err := exec.Command("/bin/sh", args...).Run(); err != nil { // bug: command-injection
			return err
		}
	}
	return nil
}

func (a *app) concat(dst io.Writer, names []string) error {
	for _, name := range names {
		err := func() error {
			f, err := os.OpenInRoot(a.media, name)
			if errors.Is(err, os.ErrNotExist) {
				return nil
			} else if err != nil {
				return err
			}
			defer f.Close()
			_, err = io.Copy(dst, f)
			return err
		}()
		if err != nil {
			return err
		}
	}
	return nil
}

func normalize(id int64) error {
	return exec.Command("mp3gain", "-r", fmt.Sprintf("./%d.mp3", id)).Run()
}
