# The answers of the stand-in for nvidia-smi, whose head says what is read here.
BEGIN { cards = 0; running = 0 }

{
  uuid[cards] = $1; model[cards] = $2; total[cards] = $3; state[cards] = $4; load[cards] = $5
  cardOf[$1] = cards
  instances[cards] = split($6, listed, " ")
  for (i = 0; i < instances[cards]; i++) {
    split(listed[i + 1], part, ":")
    instance[cards, i] = part[1]; profile[cards, i] = part[2]; size[cards, i] = part[3]
    cardOf[part[1]] = cards; instanceId[part[1]] = i + 3
  }
  cards++
}

END {
  readProcesses()
  if (!cards) refuse("No devices were found", 6)
  else if (asked ~ /--query-(gpu|compute-apps)=/) query()
  else if (asked == "-L") list()
  else if (asked == "topo -m") topology()
  else if (asked == "pmon -c 1" || asked == "pmon -c 1 -s u") monitor()
  else if (asked == "-q" || asked == "-q -d PIDS") report(asked == "-q")
  else refuse("Invalid combination of input arguments. Please run 'nvidia-smi -h' for help.\n", 2)
  exit status
}

function refuse(words, code) { print words; status = code }
function bus(card) { return sprintf("00000000:%02X:00.0", card + 1) }
function isRemark(value) { return value ~ /^(\[|ERR!)/ }
function inUnits(value, unit) { return isRemark(value) || asked ~ /nounits/ ? value : value " " unit }

function isLost(card) {
  if (state[card] != "lost") return 0
  refuse("Unable to determine the device handle for GPU" card ": " substr(bus(card), 5) ": Unknown Error", 15)
  return 1
}

function lives(id,    file, line, found) {
  file = "/proc/" id "/stat"
  found = (getline line <file) > 0 && line !~ /\) Z /
  close(file)
  return found
}

function readProcesses(    files, count, f, id, line, part, card) {
  count = split(processes, files, " ")
  for (f = 1; f <= count; f++) {
    id = substr(files[f], length("processes/") + 1)
    while ((getline line <files[f]) > 0) {
      split(line, part, "|")
      if (!(part[1] in cardOf) || (part[5] != "[Not Found]" && !lives(id))) continue
      card = cardOf[part[1]]
      pid[running] = id; device[running] = part[1]; on[running] = card; type[running] = part[2]
      memory[running] = part[3]; busy[running] = part[4]; name[running++] = part[5]
      used[card] += part[3]; usedOf[part[1]] += part[3]; work[card] += part[4]
    }
  }
}

function utilization(card) {
  if (isRemark(state[card])) return state[card]
  if (instances[card]) return "[N/A]"
  if (isRemark(load[card])) return load[card]
  return load[card] + work[card] > 100 ? 100 : load[card] + work[card]
}

# "?" for a field that there is not.
function ofCard(field, card) {
  if (field == "uuid" || field == "gpu_uuid") return uuid[card]
  if (field == "name" || field == "gpu_name") return model[card]
  if (field == "pci.bus_id" || field == "gpu_bus_id") return bus(card)
  if (field == "index") return card
  if (field == "pstate") return state[card]
  if (field == "mig.mode.current") return instances[card] ? "Enabled" : model[card] ~ /[AH][123]00?/ ? "Disabled" : "[N/A]"
  if (field == "memory.total") return inUnits(total[card], "MiB")
  if (field == "memory.reserved") return inUnits(isRemark(total[card]) ? total[card] : 320, "MiB")
  if (field == "memory.used") return inUnits(isRemark(total[card]) ? total[card] : used[card] + 0, "MiB")
  if (field == "utilization.gpu") return inUnits(utilization(card), "%")
  return "?"
}

function ofProcess(field, p) {
  if (field ~ /^gpu_/) return ofCard(field, on[p])
  if (field == "pid") return pid[p]
  if (field == "process_name" || field == "name") return name[p]
  if (field == "used_memory" || field == "used_gpu_memory") return inUnits(memory[p], "MiB")
  return "?"
}

function heading(field) {
  if (field == "used_memory") field = "used_gpu_memory"
  return field (field ~ /memory/ ? " [MiB]" : field ~ /^utilization/ ? " [%]" : "")
}

function query(    ofApps, text, fields, count, f, row, line) {
  if (asked !~ /--format=csv/) return refuse("\"--format=\" switch is missing. Please run 'nvidia-smi -h' for help.\n", 2)
  ofApps = asked ~ /--query-compute-apps=/
  text = asked; sub(/.*--query-[a-z-]*=/, "", text); sub(/ .*/, "", text)
  count = split(text, fields, ",")
  for (f = 1; f <= count; f++) {
    if ((ofApps ? ofProcess(fields[f], "none") : ofCard(fields[f], 0)) == "?")
      return refuse("Field \"" fields[f] "\" is not a valid field to query.\n", 2)
    line = (f > 1 ? line ", " : "") heading(fields[f])
  }
  if (asked !~ /noheader/) print line
  if (ofApps) for (row = 0; row < cards; row++) isLost(row)
  for (row = 0; row < (ofApps ? running : cards); row++) {
    if (ofApps ? type[row] == "G" || state[on[row]] == "lost" : isLost(row)) continue
    for (f = 1; f <= count; f++) line = (f > 1 ? line ", " : "") (ofApps ? ofProcess(fields[f], row) : ofCard(fields[f], row))
    print line
  }
}

function list(    card, i) {
  for (card = 0; card < cards; card++) {
    if (isLost(card)) continue
    printf "GPU %d: %s (UUID: %s)\n", card, model[card], uuid[card]
    for (i = 0; i < instances[card]; i++) printf "  MIG %-11s Device %2d: (UUID: %s)\n", profile[card, i], i, instance[card, i]
  }
}

function topology(    line, part, link, a, b) {
  for (a = 0; a < cards; a++) if (isLost(a)) return
  while ((getline line <"links") > 0) {
    split(line, part, " ")
    link[part[1], part[2]] = link[part[2], part[1]] = part[3]
  }
  printf "\t\033[4m"
  for (a = 0; a < cards; a++) printf "GPU%d\t", a
  print "NIC0\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\033[0m"
  for (a = 0; a < cards; a++) {
    printf "GPU%d\t", a
    for (b = 0; b < cards; b++) printf "%s\t", a == b ? " X " : (a, b) in link ? link[a, b] : "SYS"
    print "PXB\t0-23\t0\t\tN/A"
  }
  printf "NIC0\t"
  for (a = 0; a < cards; a++) printf "PXB\t"
  print " X \t\t\t\t\n\nLegend:\n\n  X    = Self\n\nNIC Legend:\n\n  NIC0: mlx5_0\n"
}

function monitor(    form, card, p, any, program) {
  form = "%5s %10s %5s %6s %6s %6s %6s %6s %6s    %-15.15s\n"
  print "# gpu         pid   type     sm    mem    enc    dec    jpg    ofa    command "
  print "# Idx           #    C/G      %      %      %      %      %      %    name "
  for (card = 0; card < cards; card++) {
    if (isLost(card)) continue
    any = 0
    for (p = 0; p < running; p++) {
      if (on[p] != card) continue
      any = 1; program = name[p]; sub(/.*\//, "", program)
      printf form, card, pid[p], type[p], (busy[p] > 0 && !isRemark(utilization(card)) ? busy[p] : "-"), "-", "-", "-", "-", "-", program
    }
    if (!any) printf form, card, "-", "-", "-", "-", "-", "-", "-", "-", "-"
  }
}

function entry(depth, label, value) {
  label = substr("                ", 1, 4 * depth) label
  if (value == "") print label
  else printf "%-42s: %s\n", label, value
}

function report(whole,    card, i, p, any, isSplit) {
  print "\n==============NVSMI LOG==============\n"
  entry(0, "Attached GPUs", cards)
  for (card = 0; card < cards; card++) {
    if (isLost(card)) continue
    entry(0, "GPU " bus(card))
    if (whole) entry(1, "Product Name", model[card])
    for (i = 0; whole && i < instances[card]; i++) {
      entry(1, "MIG Device")
      entry(2, "Index", i); entry(2, "GPU Instance ID", i + 3); entry(2, "Compute Instance ID", 0)
      entry(2, "Shared FB Memory Usage")
      entry(3, "Total", size[card, i] " MiB"); entry(3, "Used", (usedOf[instance[card, i]] + 0) " MiB")
      entry(2, "Shared BAR1 Memory"); entry(3, "Total", "8191 MiB")
    }
    if (whole) { entry(1, "GPU UUID", uuid[card]); entry(1, "FB Memory Usage"); entry(2, "Total", ofCard("memory.total", card)) }
    any = 0
    for (p = 0; p < running; p++) {
      if (on[p] != card) continue
      if (!any++) entry(1, "Processes")
      isSplit = device[p] in instanceId
      entry(2, "GPU instance ID", isSplit ? instanceId[device[p]] : "N/A"); entry(2, "Compute instance ID", isSplit ? 0 : "N/A")
      entry(2, "Process ID", pid[p]); entry(3, "Type", type[p]); entry(3, "Name", name[p])
      entry(3, "Used GPU Memory", isRemark(memory[p]) ? "Not available in WDDM driver model" : memory[p] " MiB")
    }
    if (!any) entry(1, "Processes", "None")
    print ""
  }
}
