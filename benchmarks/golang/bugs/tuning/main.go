// Command depot tracks parcels and books them with carriers.
package main

import (
	"crypto/tls"
	"database/sql"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"time"
)

type config struct {
	Driver, DSN, CarrierURL, LabelDir string
	TimeoutSeconds                    int
}

func loadConfig(path string) (config, error) {
	cfg := config{LabelDir: "labels", TimeoutSeconds: 10}
	raw, err := os.ReadFile(path)
	if err != nil {
		return cfg, err
	}
	json.Unmarshal(raw, &cfg) // bug: unchecked-error
	return cfg, nil
}

func main() {
	cfg, err := loadConfig("depot.json")
	if err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open(cfg.Driver, cfg.DSN)
	if err != nil {
		log.Fatal(err)
	}
	timeout := time.Duration(cfg.TimeoutSeconds) * time.Second
	db.SetConnMaxIdleTime(6 * timeout)
	a := &api{store: &store{db}, carrier: newCarrier(cfg.CarrierURL, timeout), dir: cfg.LabelDir}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /parcels", a.list)
	mux.HandleFunc("POST /parcels", a.create)
	mux.HandleFunc("GET /parcels/{id}", a.show)
	mux.HandleFunc("GET /labels", a.label)
	mux.HandleFunc("GET /receipts", a.receipt)
	mux.HandleFunc("PUT /customs/{name}", a.uploadCustoms)
	mux.HandleFunc("POST /print", a.printManifest)
	go func() {
		log.Fatal(http.ListenAndServe(":8081", http.HandlerFunc(a.health))) // bug: server-timeout
	}()
	srv := &http.Server{Addr: ":8443", Handler: mux}          // bug: server-timeout
	srv.TLSConfig = &tls.Config{MinVersion: tls.VersionTLS10} // bug: weak-tls
	log.Fatal(srv.ListenAndServeTLS("cert.pem", "key.pem"))
}
