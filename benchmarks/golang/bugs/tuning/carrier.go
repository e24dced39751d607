package main

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"time"
)

var errBusy = errors.New("carrier busy")

type carrier struct {
	base    string
	client  *http.Client
	backoff time.Duration
}

func newCarrier(base string, timeout time.Duration) *carrier {
	tr := &http.Transport{TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12}}
	tr.TLSClientConfig.InsecureSkipVerify = true                          // bug: weak-tls
	client := &http.Client{Transport: tr, Timeout: timeout * time.Second} // bug: multiplied-durations
	return &carrier{base: base, client: client, backoff: 200 * time.Millisecond}
}

func (c carrier) setBackoff(d time.Duration) {
	c.backoff = d // bug: unused-write
}

func (c *carrier) book(id string) error {
	resp, err := c.client.PostForm(c.base+"/bookings", url.Values{"id": {id}}) // bug: unclosed-body
	if err != nil {
		return err
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		return fmt.Errorf("book %s: %w", id, errBusy)
	} else if resp.StatusCode != http.StatusCreated {
		return fmt.Errorf("book %s: %s", id, resp.Status)
	}
	return nil
}

func (c *carrier) bookWithRetry(id string) error {
	err := c.book(id)
	for try := 1; try <= 3 && err == errBusy; try++ { // bug: wrapped-comparison
		wait := time.Duration(try) * c.backoff
		time.Sleep(wait * time.Millisecond) // bug: multiplied-durations
		err = c.book(id)
	}
	return err
}

func (c *carrier) events(id string) ([]string, error) {
	resp, err := c.client.Get(c.base + "/events?id=" + url.QueryEscape(id)) // bug: unclosed-body
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("events: %s", resp.Status)
	}
	defer resp.Body.Close()
	var events []string
	if err := json.NewDecoder(resp.Body).Decode(&events); err != nil {
		return nil, nil // bug: wrong-error
	}
	return events, nil
}

func (c *carrier) reachable() bool {
	res, err := c.client.Get(c.base + "/status") // bug: unclosed-body
	return err == nil && res.StatusCode == http.StatusOK
}

func (c *carrier) copyLabels(dst io.Writer, ids []string) error {
	for _, id := range ids {
		resp, err := c.client.Get(c.base + "/label?id=" + url.QueryEscape(id))
		if err != nil {
			return fmt.Errorf("label %s (%s): %w", id, resp.Status, err) // bug: nil-dereference
		}
		defer resp.Body.Close() // bug: defer-in-loop
		if resp.StatusCode != http.StatusOK {
			return fmt.Errorf("label %s: %s", id, resp.Status)
		}
		if _, err := io.Copy(dst, resp.Body); err != nil {
			return err
		}
	}
	return nil
}

func readScans(paths []string) ([]parcel, error) {
	scans := make([]parcel, len(paths))
	for i := 0; i < len(paths); i++ {
		f, err := os.Open(paths[i])
		if err != nil {
			return nil, err
		}
		defer func() { f.Close() }() // bug: defer-in-loop
		var p parcel
		if decodeErr := json.NewDecoder(f).Decode(&p); decodeErr == io.EOF {
			continue
		} else if decodeErr != nil {
			return nil, err // bug: wrong-error
		}
		scans = append(scans, p) // bug: sized-append
	}
	return scans, nil
}

func (c carrier) withBackoff(d time.Duration) *carrier {
	c.backoff = d
	return &c
}

func (c *carrier) tariff() (io.ReadCloser, error) {
	resp, err := c.client.Get(c.base + "/tariff")
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("tariff: %s", resp.Status)
	}
	return resp.Body, nil
}
