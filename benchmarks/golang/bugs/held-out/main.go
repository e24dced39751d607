// Command podhost stores podcast episodes and mirrors remote feeds.
package main

import (
	"crypto/tls"
	"database/sql"
	"flag"
	"log"
	"net/http"
	"os"
	"time"
)

type app struct {
	db     *sql.DB
	client *http.Client
	media  string
}

func newServer(addr string, h http.Handler) *http.Server {
	return &http.Server{ // bug: server-timeout
		Addr:           addr,
		Handler:        h,
		MaxHeaderBytes: 1 << 16,
		TLSConfig: &tls.Config{
			MinVersion:   tls.VersionTLS12,
			CipherSuites: []uint16{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_RC4_128_SHA}, // bug: weak-tls
		},
	}
}

func main() {
	fetchLimit := flag.Duration("fetch-limit", 2*time.Minute, "time allowed for one download")
	lifetime := flag.Int("conn-minutes", 30, "lifetime of a database connection")
	flag.Parse()
	db, err := sql.Open(os.Getenv("DB_DRIVER"), os.Getenv("DB_URL"))
	if err != nil {
		log.Fatal(err)
	}
	db.SetConnMaxLifetime(time.Minute * time.Duration(*lifetime))
	a := &app{db: db, media: "media", client: &http.Client{
		Timeout: time.Duration(*fetchLimit) * time.Minute, // bug: multiplied-durations
		Transport: &http.Transport{
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, // bug: weak-tls
		},
	}}
	os.MkdirAll(a.media, 0o750) // bug: unchecked-error

	mux := http.NewServeMux()
	mux.HandleFunc("GET /episodes", a.handleSearch)
	mux.HandleFunc("GET /episodes/{id}", a.handleEpisode)
	mux.HandleFunc("POST /ratings", a.handleRate)
	mux.HandleFunc("GET /transcript", a.handleTranscript)
	mux.HandleFunc("DELETE /drafts", a.handleDiscard)
	mux.HandleFunc("GET /preview", a.handlePreview)
	go func() {
		redirect := http.RedirectHandler("https://podcasts.example.com/", http.StatusFound)
		if err := http.ListenAndServe(":80", redirect); err != http.ErrServerClosed { // bug: server-timeout
			log.Print(err)
		}
	}()
	log.Fatal(newServer(":443", mux).ListenAndServeTLS("tls.crt", "tls.key"))
}

func newStatusServer(h http.Handler) *http.Server {
	srv := &http.Server{Addr: "localhost:9090", Handler: h}
	srv.ReadHeaderTimeout, srv.ReadTimeout = 5*time.Second, 10*time.Second
	srv.WriteTimeout, srv.IdleTimeout = 10*time.Second, time.Minute
	return srv
}
