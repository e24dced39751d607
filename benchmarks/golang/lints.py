"""Lists what the bug analyzers find in real modules, for someone to judge."""

from collections import Counter

from benchmarks.golang.client import review
from benchmarks.golang.corpus import HELD_OUT, TUNING, downloaded
from refdesk.cli.client.go_files import review_arguments, subjects

_JUDGED = (
    "github.com/IBM/sarama@v1.62.0",
    "github.com/bwmarrin/discordgo@v0.29.0",
    "github.com/caddyserver/xcaddy@v0.4.5",
    "github.com/cespare/reflex@v0.3.1",
    "github.com/coreos/go-oidc/v3@v3.22.0",
    "github.com/eclipse/paho.mqtt.golang@v1.5.2",
    "github.com/emersion/go-imap@v1.2.1",
    "github.com/go-ldap/ldap/v3@v3.4.15",
    "github.com/go-sql-driver/mysql@v1.11.0",
    "github.com/gocql/gocql@v1.7.0",
    "github.com/hashicorp/go-plugin@v1.8.0",
    "github.com/hashicorp/serf@v0.11.0",
    "github.com/hibiken/asynq@v0.26.0",
    "github.com/jmoiron/sqlx@v1.4.0",
    "github.com/kardianos/service@v1.3.0",
    "github.com/mattn/goreman@v0.3.12",
    "github.com/nats-io/nats.go@v1.56.0",
    "github.com/rabbitmq/amqp091-go@v1.17.0",
    "github.com/segmentio/kafka-go@v0.4.51",
    "github.com/slack-go/slack@v0.36.0",
)


async def measure(client, tuning):
    counts = Counter()
    for module in (*TUNING, *HELD_OUT) if tuning else _JUDGED:
        for folder in subjects([str(downloaded(module) / "...")]):
            result = await review(client, **review_arguments(folder, None, is_local=False))
            for each in result["findings"]:
                if each["source"] == "lint" or each["principle"] == "sqlrowserr":
                    counts[each["principle"]] += 1
                    place = f"{module}/{each['file']}:{each['line_number']}"
                    print(f"  {each['principle']}: {place}: {each['comment']}")
    print(f"Findings of the bug analyzers: {dict(counts.most_common())}")
