FROM scratch
COPY . /usr/local/go
