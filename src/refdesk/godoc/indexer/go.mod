module refdesk/indexer

go 1.24
