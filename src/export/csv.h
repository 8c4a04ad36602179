// Tables for DuckDB or a spreadsheet. Each row says which process and snapshot it is from.
#pragma once

#include <cstdint>

#include "export/output.h"
#include "export/request.h"

namespace pagescope {

enum class CsvTable : uint8_t { types, pages, owners, mappings };

// One header serves the rows of any number of snapshots.
void write_csv_header(CsvTable table, Output& output);
void write_csv_rows(CsvTable table, const ExportRequest& request, Output& output);

}  // namespace pagescope
