# The work of tables.sh. Where several runs hold one case, the support matrix shows the last, and
# the errors are the largest of all.

def row: "| " + join(" | ") + " |";
def table($heads; rows): ($heads | row), "|---|" + "--:|" * (($heads | length) - 1), (rows | row), "";
def count(condition): map(select(condition)) | length;
def went_wrong: .status | IN("pass", "skip", "compiled") | not;

def support_cell:
    count(went_wrong) as $wrong
    | "\(count(.status != "skip" and (.emulated | not)))" + (if $wrong > 0 then " **✕\($wrong)**" else "" end);

def support($devices; $results):
    ($results | map(.name[0]) | unique) as $suites
    | ($results | group_by([.device, .name]) | map(last) | group_by(.device) | INDEX(.[0].device)) as $of
    | table(["Device"] + $suites;
        ["*cases*"] + ($results | unique_by(.name) | group_by(.name[0]) | map("*\(length)*")),
        ($devices[].id as $id
         | [$id] + [$suites[] as $suite | $of[$id] // [] | map(select(.name[0] == $suite)) | support_cell])),
      (["f16", "f64", "bf16", "f8e4m3fn", "images", "subgroups"] as $extras
       | table(["Device"] + $extras + ["f32 subnormals"];
           $devices[] | [.id] + [($extras[] as $extra | .types + .features | any(. == $extra)), .float.f32.subnormals
                                 | if . then "✓" else "–" end]));

# Rounded up, so that an error past a bound never shows as within it.
def figure:
    if . < 100 then . * 100 - 1e-6 | ceil / 100 | fabs | tostring
    elif . < 1e5 then ceil | tostring
    else (log10 | floor) as $power | (. / pow(10; $power) | ceil) as $digit
         | if $digit == 10 then "1e\($power + 1)" else "\($digit)e\($power)" end
    end;

def error_cell:
    (map(.max_ulp | numbers) | max) as $largest
    | if $largest == null and (any(went_wrong) | not) then "–"
      else [($largest | numbers | figure), (select(any(went_wrong)) | "✕")] | join(" ")
      end;

# Functions that no device gets more than half an ulp wrong would only add rows.
def errors($devices; $results):
    ("f32", "f64", "f16") as $type
    | ($results | map(select(.name[0] == "math" and .name[2:] == [$type, "v1"] and .status != "skip"))) as $scalars
    | ($devices | map(.id | select(IN($scalars[].device)))) as $ids
    | select($ids != [])
    | table([$type] + $ids;
        $scalars | group_by(.name[1])[] | select(any(.max_ulp > 0.501))
        | . as $function | [.[0].name[1]] + [$ids[] as $id | $function | map(select(.device == $id)) | error_cell]);

[inputs | (select(.record == "device") | { id, types, features, float }),
          (select(.record == "case") | { device, name: (.case | split(".")), status, emulated, max_ulp })]
| map(select(.name)) as $results
| (reduce (.[] | select(.id)) as $device ([]; if any(.id == $device.id) then . else . + [$device] end)) as $devices
| if $table == "support" then support($devices; $results) else errors($devices; $results) end
