# An exercise with each part in a container of its own. docs/deployment.md explains the settings.
#
#   docker compose up -d
#   docker compose run --rm instructor credentials links

x-plain: &plain
  image: ${SANDTABLE_IMAGE:-sandtable}
  pull_policy: never
  user: ${SANDTABLE_USER:-65532:65532}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-job: &job
  <<: *plain
  healthcheck: { disable: true }

x-access: &access
  SANDTABLE_BROKER: broker:7400
  SANDTABLE_CREDENTIALS: /run/credentials

# The parts wait for each other, so none needs the broker to be up.
x-part: &part
  <<: *plain
  restart: on-failure
  # They look up only each other. Otherwise the name of a broker that is down would be asked for outside.
  dns: [127.0.0.1]
  depends_on:
    credentials: { condition: service_completed_successfully }

x-member: &member
  <<: *part
  command: join
  environment: *access
  networks: [federation]

services:
  # Puts the built-in exercise into an empty folder.
  exercise:
    <<: *job
    pull_policy: if_not_present
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: init --if-empty /work
    network_mode: none
    volumes: ["${SANDTABLE_FOLDER:-work}:/work"]

  # Makes the certificates and tokens once. Each part is shown only its own.
  credentials:
    <<: *job
    user: 65532:65532
    command: credentials make /credentials --volumes --sides 3 --host ${SANDTABLE_HOST:-localhost}
    network_mode: none
    depends_on:
      exercise: { condition: service_completed_successfully }
    volumes:
      - broker:/credentials/broker
      - instructor:/credentials/instructor
      - gateway:/credentials/gateway
      - viewer:/credentials/viewer
      - mas-1:/credentials/mas-1
      - cgf-1:/credentials/cgf-1
      - mas-2:/credentials/mas-2
      - cgf-2:/credentials/cgf-2
      - mas-3:/credentials/mas-3
      - cgf-3:/credentials/cgf-3

  broker:
    <<: *part
    restart: unless-stopped
    command: host ${SANDTABLE_FILES:-.} --out ${SANDTABLE_RUN:-runs/1} --listen 0.0.0.0:7400 --stay ${SANDTABLE_FLAGS---live --speed 60}
    environment:
      <<: *access
      SANDTABLE_CGF: ${SANDTABLE_CGF:-}
    networks: [federation, outside]
    ports: ["${SANDTABLE_BIND:-127.0.0.1}:${SANDTABLE_BROKER_PORT:-7400}:7400"]
    volumes: ["broker:/run/credentials:ro", "${SANDTABLE_FOLDER:-work}:/work"]

  gateway:
    <<: *member
    command: join --listen 0.0.0.0:8642 --reports ${SANDTABLE_RUN:-runs/1}/reports
    healthcheck:
      test: [CMD, /sandtable, health, --port, "8642"]
    networks: [federation, outside]
    ports: ["${SANDTABLE_BIND:-127.0.0.1}:${SANDTABLE_GATEWAY_PORT:-8642}:8642"]
    volumes: ["gateway:/run/credentials:ro", "${SANDTABLE_FOLDER:-work}:/work"]

  viewer:
    <<: *member
    restart: unless-stopped
    command: join --listen 0.0.0.0:8643
    healthcheck:
      test: [CMD, /sandtable, health, --port, "8643"]
    networks: [federation, outside]
    ports: ["${SANDTABLE_BIND:-127.0.0.1}:${SANDTABLE_VIEWER_PORT:-8643}:8643"]
    volumes: ["viewer:/run/credentials:ro"]

  # A part that the exercise has no use for says so and exits, as cgf-2 does beside a CGF that plays all sides.
  mas-1:
    <<: *member
    volumes: ["mas-1:/run/credentials:ro"]

  cgf-1:
    <<: *member
    volumes: ["cgf-1:/run/credentials:ro"]

  mas-2:
    <<: *member
    volumes: ["mas-2:/run/credentials:ro"]

  cgf-2:
    <<: *member
    volumes: ["cgf-2:/run/credentials:ro"]

  mas-3:
    <<: *member
    profiles: [third-side]
    volumes: ["mas-3:/run/credentials:ro"]

  cgf-3:
    <<: *member
    profiles: [third-side]
    volumes: ["cgf-3:/run/credentials:ro"]

  # For `run`: status, clock, send and credentials. What it prints may be secret, so it has no log.
  instructor:
    <<: *job
    profiles: [instructor]
    command: status
    environment:
      <<: *access
      SANDTABLE_GATEWAY: gateway:8642
      SANDTABLE_VIEWER: ${SANDTABLE_HOST:-localhost}:${SANDTABLE_VIEWER_PORT:-8643}
    logging: { driver: none }
    networks: [federation]
    volumes: ["instructor:/run/credentials:ro", "${SANDTABLE_FOLDER:-work}:/work:ro"]

  batch:
    <<: *job
    profiles: [batch]
    entrypoint: /sandtable batch ${SANDTABLE_FILES:-.}
    environment:
      SANDTABLE_CGF: ${SANDTABLE_CGF:-}
    network_mode: none
    depends_on:
      exercise: { condition: service_completed_successfully }
    tmpfs: [/tmp]
    volumes: ["${SANDTABLE_FOLDER:-work}:/work"]

networks:
  federation: { internal: true }
  outside:

volumes:
  work:
  broker:
  instructor:
  gateway:
  viewer:
  mas-1:
  cgf-1:
  mas-2:
  cgf-2:
  mas-3:
  cgf-3:
