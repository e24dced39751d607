module example.com/podhost

go 1.24
